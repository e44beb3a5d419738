<?xml version="1.0" encoding="UTF-8"?>
<scenario version="1" name="directed" steps="3" step="1 s">
  <fom file="../../foms/harbour.xml"/>
  <federate name="skipper" file="skipper.ts" som="../../foms/skipper.som.xml" federates="2"/>
  <federate name="port" file="port.ts" som="../../foms/shore.som.xml"/>
</scenario>
