<?xml version="1.0" encoding="UTF-8"?>
<!-- How many agents can a world feed? 2,000 settings with 40 replicates: 80,000 runs. -->
<experiment version="1" name="foraging" scenario="scenario.xml" replicates="40" seed="29187">
  <set key="steps" value="10000"/>

  <vary key="forager.count" from="1" to="10"/>
  <vary key="food.count" from="10" to="200" by="10"/>
  <vary key="food.chance" from="0.05" to="0.5" by="0.05"/>

  <quit when="count(Forager) = 0"/>

  <measure name="cycles" value="step"/>
  <measure name="survivors" value="count(Forager)"/>
  <measure name="energy" value="mean(Forager.energy)"/>

  <deaths of="Forager">
    <measure name="x" value="Forager.position.x"/>
    <measure name="y" value="Forager.position.y"/>
  </deaths>
</experiment>
