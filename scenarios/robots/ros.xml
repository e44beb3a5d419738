<?xml version="1.0" encoding="UTF-8"?>
<!-- The robots scenario, with the follower left to a ROS node such as ros-follower.py. -->
<scenario version="1" name="robots-ros" seed="1" steps="1200" step="0.1 s">
  <fom file="../../foms/robots.xml"/>

  <room width="16 m" height="12 m">
    <pillar x="5 m" y="6 m" radius="0.8 m"/>
    <pillar x="11 m" y="6 m" radius="0.8 m"/>
    <pillar x="8 m" y="2.2 m" radius="0.5 m"/>
    <pillar x="8 m" y="9.8 m" radius="0.5 m"/>
  </room>

  <robot x="4 m" y="2 m" heading="0 deg" controller="lead"/>
  <robot x="2 m" y="2 m" heading="0 deg" controller="off"/>

  <federate name="simulator" file="simulator.ts" som="simulator.xml"/>
  <federate name="pilot" file="pilot.ts" som="pilot.xml">
    <waypoint x="13.5 m" y="2.5 m"/>
    <waypoint x="13.5 m" y="9.5 m"/>
    <waypoint x="2.5 m" y="9.5 m"/>
    <waypoint x="2.5 m" y="2.5 m"/>
  </federate>
  <federate name="radio" file="radio.ts" som="radio.xml" pause="1 s"/>
  <federate name="network" carry="PositionReport" nodes="Robot" topology="router"
            delay="59 ms" loss="3%" retries="7" timeout="1200 ms">
    <router x="8 m" y="6 m"/>
  </federate>
  <federate name="ros">
    <stage drive="robot_1"/>
    <publish topic="/{id}/leader" type="geometry_msgs/PointStamped" interaction="PositionReport"
      class="Robot" ids="robot_1" fields="point=position header.frame_id='map'" latch="true"/>
  </federate>
  <federate name="logger"/>

  <view width="room.width" height="room.height" unit="m">
    <draw class="Robot" shape="arrow" colour="blue" size="0.6"/>
    <scenery each="room.pillar"/>
  </view>
</scenario>
