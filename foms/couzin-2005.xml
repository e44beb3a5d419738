<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Couzin 2005</name>
    <type>FOM</type>
    <description>A school in the open plane, of which some know where to go.</description>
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
        <attribute>
          <name>informed</name>
          <dataType>HLAboolean</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Whether it knows the goal. No other fish can tell.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Progress</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>How well the school keeps to the goal.</semantics>
        <attribute>
          <name>score</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The cosine between the goal direction and the movement of the school's centre since the last score.</semantics>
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
