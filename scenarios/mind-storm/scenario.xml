<?xml version="1.0" encoding="UTF-8"?>
<!-- One program sends the same motor commands to a robot and to its rigid-body model. -->
<scenario version="1" name="mind-storm" seed="1" steps="1200" step="0.05 s">
  <fom file="../../foms/mind-storm.xml"/>
  <fom file="../../foms/physics.xml"/>

  <federate name="pilot" file="pilot.ts" som="pilot.xml" x="50 cm" y="40 cm" heading="0 deg" axle="12 cm">
    <move left="20 cm/s" right="20 cm/s" for="5 s"/>
    <move left="10 cm/s" right="22.566 cm/s" for="3 s"/>
    <move left="20 cm/s" right="20 cm/s" for="5 s"/>
    <move left="-9.425 cm/s" right="9.425 cm/s" for="1 s"/>
    <move left="20 cm/s" right="20 cm/s" for="4 s"/>
    <move left="-20 cm/s" right="-20 cm/s" for="1.6 s"/>
    <move left="-9.425 cm/s" right="9.425 cm/s" for="1 s"/>
  </federate>

  <model type="physics" body="model" length="16 cm" mass="0.6 kg" grip="0.6"/>
  <robot type="line">
    <emulator axle="12 cm" length="16 cm" mismatch="0.5 %" noise="2 %" width="220 cm" height="130 cm"/>
  </robot>

  <federate name="physics" width="220 cm" height="130 cm"/>
  <federate name="logger"/>

  <view width="physics.width" height="physics.height" unit="cm">
    <draw class="RigidBody" shape="circle" colour="#9db8cc" size="length"/>
    <draw class="Robot" shape="arrow" colour="name" size="14"/>
    <chart class="Drift" attributes="distance angle"/>
  </view>
</scenario>
