<?xml version="1.0" encoding="UTF-8"?>
<scenario version="1" name="events" steps="12" step="1 s">
  <fom file="../../foms/harbour.xml"/>
  <federate name="ferry" file="ferry.ts" som="../../foms/skipper.som.xml"/>
  <federate name="bridge" file="bridge.ts" som="../../foms/shore.som.xml"/>
  <federate name="radar" file="radar.ts" som="../../foms/shore.som.xml" step="0.01 s"/>
</scenario>
