<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Fish tank</name>
    <type>FOM</type>
    <version>1</version>
    <description>Fish in a tank, and measures of how well they school.</description>
  </modelIdentification>

  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Animal</name>
        <sharing>Subscribe</sharing>
        <semantics>Anything that swims in the tank.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Position</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it is, measured from the tank's lower left corner.</semantics>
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
          <name>speed</name>
          <dataType>CentimetresPerSecond</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>How fast it swims.</semantics>
        </attribute>
        <objectClass>
          <name>Fish</name>
          <sharing>PublishSubscribe</sharing>
          <semantics>A member of the school.</semantics>
        </objectClass>
      </objectClass>
      <objectClass>
        <name>SwarmStatistics</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>Measures of the whole school at one time.</semantics>
        <attribute>
          <name>meanDistance</name>
          <dataType>Centimetres</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The mean distance over all pairs of fish.</semantics>
        </attribute>
        <attribute>
          <name>nearestNeighbourDistance</name>
          <dataType>Centimetres</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The mean distance from a fish to its nearest neighbour.</semantics>
        </attribute>
        <attribute>
          <name>polarization</name>
          <dataType>Fraction</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>1 when all fish face the same way, and near 0 when they face every way.</semantics>
        </attribute>
        <attribute>
          <name>milling</name>
          <dataType>Fraction</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>1 when the fish circle their centre, and near 0 when they do not.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>

  <dataTypes>
    <simpleDataTypes>
      <simpleData><name>Centimetres</name><representation>HLAfloat64BE</representation><units>cm</units></simpleData>
      <simpleData><name>CentimetresPerSecond</name><representation>HLAfloat64BE</representation><units>cm/s</units></simpleData>
      <simpleData><name>Radians</name><representation>HLAfloat64BE</representation><units>rad</units></simpleData>
      <simpleData><name>Fraction</name><representation>HLAfloat64BE</representation><semantics>From 0 to 1.</semantics></simpleData>
    </simpleDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData>
        <name>Position</name>
        <encoding>HLAfixedRecord</encoding>
        <semantics>A point in the tank, seen from above.</semantics>
        <field><name>x</name><dataType>Centimetres</dataType></field>
        <field><name>y</name><dataType>Centimetres</dataType></field>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
