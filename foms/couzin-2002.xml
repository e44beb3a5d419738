<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Couzin 2002</name>
    <type>FOM</type>
    <description>A school in open space of three dimensions. The unit of length is the repulsion radius.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Fish</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>A member of the school.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Coordinates</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it is.</semantics>
        </attribute>
        <attribute>
          <name>heading</name>
          <dataType>Coordinates</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The unit vector of the way it swims.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>SwarmStatistics</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>The order and spacing of the school.</semantics>
        <attribute>
          <name>meanDistance</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Over all pairs.</semantics>
        </attribute>
        <attribute>
          <name>nearestNeighbourDistance</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The mean over all fish.</semantics>
        </attribute>
        <attribute>
          <name>polarization</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The length of the mean heading.</semantics>
        </attribute>
        <attribute>
          <name>milling</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The length of the mean angular momentum about the centre, from unit vectors.</semantics>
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
        <field><name>z</name><dataType>HLAfloat64BE</dataType></field>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
