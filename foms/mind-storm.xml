<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Mind storm</name>
    <type>FOM</type>
    <version>1</version>
    <description>Two robots under one program. It needs the types of physics.xml.</description>
  </modelIdentification>

  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Robot</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>A robot, as its driver reports it.</semantics>
        <attribute>
          <name>name</name>
          <dataType>HLAunicodeString</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
        <attribute>
          <name>position</name>
          <dataType>BodyPosition</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
        <attribute>
          <name>heading</name>
          <dataType>BodyAngle</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
        <attribute>
          <name>left</name>
          <dataType>BodySpeed</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The speed that the left wheel is told to take from now on.</semantics>
        </attribute>
        <attribute>
          <name>right</name>
          <dataType>BodySpeed</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Drift</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>How far apart the two robots are.</semantics>
        <attribute>
          <name>distance</name>
          <dataType>BodyLength</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Between their centres.</semantics>
        </attribute>
        <attribute>
          <name>angle</name>
          <dataType>BodyAngle</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Between their headings, from 0 to pi.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
