<?xml version="1.0" encoding="UTF-8"?>
<!-- As it stands, the school mills in a torus. The README has the zones of the other states. -->
<scenario version="1" name="couzin-2002" seed="1" steps="3000" step="0.1 s">
  <fom file="../../foms/couzin-2002.xml"/>

  <fish count="100" startRadius="5" speed="3" turningRate="40 deg/s" fieldOfView="270 deg" noise="0.05 rad"/>
  <zones repulsion="1" orientation="2" attraction="16"/>

  <federate name="school" file="school.ts" som="school.xml"/>
  <federate name="statistics" step="1 s"/>
  <federate name="logger"/>

  <view>
    <draw class="Fish" position="position" heading="heading" shape="fish" colour="blue" size="1"/>
    <chart class="SwarmStatistics" attributes="polarization milling"/>
  </view>
</scenario>
