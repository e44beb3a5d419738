<?xml version="1.0" encoding="UTF-8"?>
<scenario version="1" name="flocking" seed="1" steps="100" step="1 s">
  <fom file="../../foms/flocking.xml"/>

  <space width="100" height="100"/>
  <birds count="200" sight="5" separation="1" cohere="0.03" separate="0.015" match="0.05"/>

  <federate name="flock" file="flock.ts" som="flock.xml"/>
  <federate name="logger"/>

  <view width="space.width" height="space.height">
    <draw class="Bird" position="position" heading="velocity" shape="arrow" colour="blue" size="2"/>
  </view>
</scenario>
