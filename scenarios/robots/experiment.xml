<?xml version="1.0" encoding="UTF-8"?>
<!-- After Oliveira and Brito: how much longer an exchange takes over a lossy network, and how much more it sends. -->
<experiment version="1" name="robots" scenario="scenario.xml" replicates="20" seed="1">
  <!-- The exchange is driven by events, so a coarse step and laser save time and change neither its duration nor its bytes. -->
  <set key="step" value="0.5 s"/>
  <set key="steps" value="2000"/>
  <set key="laser.beams" value="31"/>
  <set key="network.log" value="false"/>

  <vary name="length" key="radio.rounds" values="50, 100, 200, 400"/>
  <vary name="network">
    <option name="ideal">
      <set key="network.delay" value="0"/>
      <set key="network.loss" value="0"/>
      <set key="network.retries" value="0"/>
      <set key="network.header" value="0"/>
    </option>
    <option name="lossy"/>
  </vary>

  <quit when="Conversation.rounds = radio.rounds"/>

  <measure name="duration" value="Conversation.duration" unit="ms"/>
  <measure name="bytesSent" value="NetworkStatistics.bytesSent"/>
  <measure name="bytesReceived" value="NetworkStatistics.bytesReceived"/>
  <measure name="lost" value="NetworkStatistics.lost"/>
  <measure name="retransmissions" value="NetworkStatistics.retransmissions"/>
  <measure name="gap" value="timeMean(mean(Belief.gap))"/>
</experiment>
