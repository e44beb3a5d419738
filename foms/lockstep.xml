<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Lock-step benchmark</name>
    <type>FOM</type>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Sample</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>Four numbers. At step s, attribute k of object i is s + i + k.</semantics>
        <attribute>
          <name>x</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Attribute 0.</semantics>
        </attribute>
        <attribute>
          <name>y</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Attribute 1.</semantics>
        </attribute>
        <attribute>
          <name>heading</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Attribute 2.</semantics>
        </attribute>
        <attribute>
          <name>speed</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Attribute 3.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
