<?xml version="1.0" encoding="UTF-8"?>
<scenario version="1" name="hand-over" steps="4" step="1 s">
  <fom file="../../foms/harbour.xml"/>
  <federate name="pilot" file="pilot.ts" som="../../foms/skipper.som.xml" federates="2"/>
</scenario>
