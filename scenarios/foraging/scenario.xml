<?xml version="1.0" encoding="UTF-8"?>
<!-- Agents that look for food, and die without it. One step is one cycle. -->
<scenario version="1" name="foraging" seed="1" steps="10000" step="1 s">
  <fom file="../../foms/foraging.xml"/>

  <world width="1000 m" height="1000 m"/>

  <forager count="5" speed="3 m/s" sight="200 m" energy="1000" capacity="2000" bite="50">
    <behaviour feels="sight m">
      <!-- One that halts on an item eats of it whenever it has room. -->
      <rule when="food within 0 m" speed="0"/>
      <rule when="food within sight" do="approach food"/>
      <rule when="chance(2 %)" do="wander"/>
      <rule do="ahead"/>
    </behaviour>
  </forager>

  <federate name="foragers" file="foragers.ts" som="foragers.xml"/>
  <federate name="food" file="food.ts" som="food.xml" count="50" chance="0.05" energy="800"/>
  <federate name="logger" classes="Forager Meal"/>

  <view width="world.width" height="world.height" unit="m">
    <draw class="Food" shape="circle" colour="green" size="10"/>
    <draw class="Forager" shape="arrow" colour="orange" size="28"/>
    <chart class="Forager" attributes="energy"/>
  </view>
</scenario>
