<?xml version="1.0" encoding="UTF-8"?>
<!-- A school of fish in a tank. Change a value here, or for one run with fusim run's "set" flag. -->
<scenario version="1" name="fish" seed="1" steps="1500" step="0.04 s">
  <fom file="../../foms/fish.xml"/>

  <tank width="100 cm" height="100 cm">
    <!-- For an obstacle, add a line like this one outside the comment:
         <obstacle x="30 cm" y="60 cm" radius="8 cm"/> -->
  </tank>

  <fish count="25" speed="8 cm/s" turningRate="270 deg/s" fieldOfView="270 deg" noise="0.05 rad">
    <behaviour file="three-zones.ts" repulsion="2 cm" orientation="15 cm" attraction="30 cm"/>
  </fish>

  <federate name="swarm" file="swarm.ts" som="swarm.xml"/>
  <federate name="statistics"/>
  <federate name="logger"/>

  <view width="tank.width" height="tank.height" unit="cm">
    <draw class="Fish" position="position" heading="heading" shape="fish" colour="blue" size="3"/>
    <scenery each="tank.obstacle"/>
  </view>
</scenario>
