<?xml version="1.0" encoding="UTF-8"?>
<scenario version="1" name="couzin-2005" seed="1" steps="1000" step="0.2 s">
  <fom file="../../foms/couzin-2005.xml"/>

  <fish count="100" informed="10" speed="1" turningRate="2 rad/s" noise="0.01 rad" repulsion="1" interaction="6"/>
  <goal direction="0 deg" weight="0.5"/>

  <federate name="school" file="school.ts" som="school.xml"/>
  <federate name="judge" file="judge.ts" som="judge.xml" step="10 s"/>
  <federate name="logger"/>

  <view>
    <draw class="Fish" position="position" heading="heading" shape="fish" colour="informed" size="1"/>
    <chart class="Progress" attributes="score"/>
  </view>
</scenario>
