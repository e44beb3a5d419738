<?xml version="1.0" encoding="UTF-8"?>
<scenario version="1" name="regions" steps="6" step="1 s">
  <fom file="../../foms/harbour.xml"/>
  <federate name="ferry" file="ferry.ts" som="../../foms/skipper.som.xml"/>
  <federate name="lookout" file="lookout.ts" som="../../foms/shore.som.xml"/>
</scenario>
