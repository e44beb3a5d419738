<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>fusim network</name>
    <type>FOM</type>
    <version>1</version>
    <description>What the network federate publishes. Every run that has one has this module.</description>
  </modelIdentification>

  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>NetworkStatistics</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>The totals of one network since the start. Its id is the federate's name.</semantics>
        <attribute>
          <name>messages</name>
          <dataType>NetworkNumber</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Interactions that the network was given.</semantics>
        </attribute>
        <attribute>
          <name>delivered</name>
          <dataType>NetworkNumber</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Arrivals of those, one for each receiver.</semantics>
        </attribute>
        <attribute>
          <name>packets</name>
          <dataType>NetworkNumber</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Packets that have arrived or been lost.</semantics>
        </attribute>
        <attribute>
          <name>lost</name>
          <dataType>NetworkNumber</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Packets that did not arrive.</semantics>
        </attribute>
        <attribute>
          <name>retransmissions</name>
          <dataType>NetworkNumber</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Packets of data that were a second or later attempt.</semantics>
        </attribute>
        <attribute>
          <name>bytesSent</name>
          <dataType>NetworkNumber</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>In all packets, headers included.</semantics>
        </attribute>
        <attribute>
          <name>bytesReceived</name>
          <dataType>NetworkNumber</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>In the packets that arrived.</semantics>
        </attribute>
        <attribute>
          <name>meanDelay</name>
          <dataType>NetworkNumber</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Seconds from sending to delivery.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>

  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>NetworkPacket</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>A packet from the node that sends this has arrived, or been lost.</semantics>
        <parameter><name>receiver</name><dataType>HLAunicodeString</dataType><semantics>The node that it was for.</semantics></parameter>
        <parameter><name>message</name><dataType>NetworkNumber</dataType><semantics>The number of the interaction that it belongs to, from 1.</semantics></parameter>
        <parameter><name>class</name><dataType>HLAunicodeString</dataType><semantics>That interaction's class.</semantics></parameter>
        <parameter><name>kind</name><dataType>HLAunicodeString</dataType><semantics>data, or ack for a confirmation.</semantics></parameter>
        <parameter><name>attempt</name><dataType>NetworkNumber</dataType><semantics>From 1.</semantics></parameter>
        <parameter><name>bytes</name><dataType>NetworkNumber</dataType><semantics>Its size, headers included.</semantics></parameter>
        <parameter><name>sent</name><dataType>NetworkNumber</dataType><semantics>When it left, in seconds.</semantics></parameter>
        <parameter><name>delay</name><dataType>NetworkNumber</dataType><semantics>Seconds since then.</semantics></parameter>
        <parameter><name>fate</name><dataType>HLAunicodeString</dataType><semantics>delivered, duplicate, lost, overflow or unreachable.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>FusimListener</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>The federate that sends this subscribes to a class that a relay carries.</semantics>
        <parameter><name>className</name><dataType>HLAunicodeString</dataType><semantics>The qualified name.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>FusimRelayed</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>A relay hands an interaction on.</semantics>
        <parameter><name>parcel</name><dataType>HLAopaqueData</dataType><semantics>The interaction and whom it has reached, for the base class to read.</semantics></parameter>
      </interactionClass>
    </interactionClass>
  </interactions>

  <dataTypes>
    <simpleDataTypes>
      <simpleData><name>NetworkNumber</name><representation>HLAfloat64BE</representation></simpleData>
    </simpleDataTypes>
  </dataTypes>
</objectModel>
