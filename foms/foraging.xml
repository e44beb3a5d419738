<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Foraging</name>
    <type>FOM</type>
    <description>Agents that look for food in a bounded world.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Forager</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>An agent that lives as long as it has energy.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Place</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it is, measured from the world's lower left corner.</semantics>
        </attribute>
        <attribute>
          <name>heading</name>
          <dataType>Radians</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The way it faces, anticlockwise from the x axis.</semantics>
        </attribute>
        <attribute>
          <name>energy</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>What it has left.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Food</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>An item of food. It goes when it is eaten up.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Place</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it lies.</semantics>
        </attribute>
        <attribute>
          <name>amount</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The energy that is left in it.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>Eat</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>The forager that sends this asks for so much of an item.</semantics>
        <parameter><name>food</name><dataType>HLAunicodeString</dataType></parameter>
        <parameter><name>amount</name><dataType>HLAfloat64BE</dataType></parameter>
      </interactionClass>
      <interactionClass>
        <name>Meal</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>What a forager has got of the item that sends this.</semantics>
        <parameter><name>forager</name><dataType>HLAunicodeString</dataType></parameter>
        <parameter><name>amount</name><dataType>HLAfloat64BE</dataType></parameter>
      </interactionClass>
    </interactionClass>
  </interactions>
  <dataTypes>
    <simpleDataTypes>
      <simpleData><name>Metres</name><representation>HLAfloat64BE</representation><units>m</units></simpleData>
      <simpleData><name>Radians</name><representation>HLAfloat64BE</representation><units>rad</units></simpleData>
    </simpleDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData>
        <name>Place</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>x</name><dataType>Metres</dataType></field>
        <field><name>y</name><dataType>Metres</dataType></field>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
