<?xml version="1.0" encoding="UTF-8"?>
<!-- Cars find their way through a town, and tell each other of blocked roads. The map may be any OpenStreetMap extract. -->
<scenario version="1" name="traffic" seed="1" steps="2400" step="0.25 s" map="town.osm">
  <fom file="../../foms/traffic.xml"/>

  <federate name="roads" file="roads.ts" som="roads.xml" works="1"/>
  <federate name="cars" file="cars.ts" som="cars.xml" count="80" informed="50 %"/>
  <federate name="logger" classes="Car Trip RoadReport ToggleRoad TrafficStatistics"/>

  <view unit="m" credit="roads.credit">
    <draw class="Road" points="course" size="width" colour="blocked" colours="false=grey true=red" click="ToggleRoad road=id"/>
    <draw class="Car" shape="arrow" size="4.5" colour="informed" colours="true=blue false=orange"/>
    <chart class="TrafficStatistics"/>
  </view>
</scenario>
