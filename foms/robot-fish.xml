<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Robot fish</name>
    <type>FOM</type>
    <version>1</version>
    <description>Adds a robot to the fish tank of fish.xml.</description>
  </modelIdentification>

  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Animal</name>
        <objectClass>
          <name>Fish</name>
          <objectClass>
            <name>RobotFish</name>
            <sharing>PublishSubscribe</sharing>
            <semantics>A replica on two wheels, which the school takes for a fish.</semantics>
            <attribute>
              <name>wheels</name>
              <dataType>WheelSpeeds</dataType>
              <sharing>PublishSubscribe</sharing>
              <transportation>HLAreliable</transportation>
              <order>TimeStamp</order>
              <semantics>How fast the wheels were driven on the way here.</semantics>
            </attribute>
          </objectClass>
        </objectClass>
      </objectClass>
    </objectClass>
  </objects>

  <dataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData>
        <name>WheelSpeeds</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>left</name><dataType>CentimetresPerSecond</dataType></field>
        <field><name>right</name><dataType>CentimetresPerSecond</dataType></field>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
