<?xml version="1.0" encoding="UTF-8"?>
<!-- Trip time against the share of cars that communicate. Each replicate has the same trips at every share. -->
<experiment version="1" name="traffic" scenario="scenario.xml" replicates="10" seed="1" paired="true">
  <set key="steps" value="10000"/>
  <set key="step" value="0.5 s"/>
  <set key="roads.works" value="3"/>
  <set key="cars.count" value="100"/>
  <set key="cars.trips" value="1"/>
  <set key="cars.spread" value="10 min"/>

  <vary name="informed" key="cars.informed" from="0" to="100" by="25"/>

  <quit when="count(Trip) = cars.count"/>

  <measure name="tripTime" value="mean(Trip.duration where Trip.arrived)"/>
  <measure name="informedTripTime" value="mean(Trip.duration where Trip.arrived and Trip.informed)"/>
  <measure name="uninformedTripTime" value="mean(Trip.duration where Trip.arrived and not Trip.informed)"/>
  <measure name="distance" value="mean(Trip.distance where Trip.arrived)"/>
  <measure name="barriers" value="mean(Trip.barriers)"/>
  <measure name="arrived" value="count(Trip.arrived)"/>
</experiment>
