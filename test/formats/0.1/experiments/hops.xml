<?xml version="1.0" encoding="UTF-8"?>
<experiment version="1" name="hops" scenario="pond" replicates="2" seed="3">
  <set key="steps" value="6"/>
  <vary key="frogs.hop" values="10 cm, 30 cm"/>
  <event at="1 s" send="Croak" parameters='{"loudness": 20}'/>
  <measure name="reach" value="max(Frog.position.x)"/>
  <measure name="noise" value="sum(Croak.loudness)"/>
  <series every="3"><measure name="frogs" value="count(Frog)"/></series>
  <deaths of="Frog"><measure name="x" value="Frog.position.x"/></deaths>
</experiment>
