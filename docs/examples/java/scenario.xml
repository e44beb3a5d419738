<?xml version="1.0" encoding="UTF-8"?>
<!-- The fish tank with a pike in Java. CLASSPATH must hold a Federate Protocol client. -->
<scenario version="1" name="java-pike" seed="1" steps="500" step="0.04 s">
  <fom file="../../../foms/fish.xml"/>
  <fom file="pike.xml"/>

  <tank width="100 cm" height="100 cm"/>

  <fish count="25">
    <behaviour file="../../../scenarios/fish/three-zones.ts"/>
  </fish>

  <federate name="swarm" file="../../../scenarios/fish/swarm.ts"/>
  <federate name="pike" command="java Pike.java {federation} {step} {pike.speed}" speed="12"/>
  <federate name="logger" classes="Fish Pike Bite"/>

  <view width="tank.width" height="tank.height" unit="cm">
    <draw class="Fish" position="position" heading="heading" shape="fish" colour="blue" size="3"/>
    <draw class="Pike" position="position" heading="heading" shape="fish" colour="red" size="8"/>
  </view>
</scenario>
