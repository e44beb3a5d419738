<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Flocking</name>
    <type>FOM</type>
    <description>Birds in a space that wraps round.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Bird</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>A member of the flock.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Coordinates</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it is.</semantics>
        </attribute>
        <attribute>
          <name>velocity</name>
          <dataType>Coordinates</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>How far it flies in a step.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <dataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData>
        <name>Coordinates</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>x</name><dataType>HLAfloat64BE</dataType></field>
        <field><name>y</name><dataType>HLAfloat64BE</dataType></field>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
