<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification>
    <name>Robots</name>
    <type>FOM</type>
    <version>1</version>
    <description>Differential-drive robots with laser scanners and radios. Angles are anticlockwise.</description>
  </modelIdentification>

  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Robot</name>
        <sharing>PublishSubscribe</sharing>
        <directedInteraction><name>VelocityCommand</name><sharing>PublishSubscribe</sharing></directedInteraction>
        <semantics>A round robot on two wheels. The ids are robot_0, robot_1 and so on.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Place</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it truly is.</semantics>
        </attribute>
        <attribute>
          <name>heading</name>
          <dataType>Radians</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it truly faces, from the x axis.</semantics>
        </attribute>
        <attribute>
          <name>odometry</name>
          <dataType>PlanarPose</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where its wheels say that it is, in the frame in which it started.</semantics>
        </attribute>
        <attribute>
          <name>twist</name>
          <dataType>PlanarTwist</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>How fast it moved on the way here.</semantics>
        </attribute>
        <attribute>
          <name>ranges</name>
          <dataType>Ranges</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>What each beam of the laser measures, from right to left. A beam that meets nothing gives rangeMax.</semantics>
        </attribute>
        <attribute>
          <name>angleMin</name>
          <dataType>Radians</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The angle of the first beam, from the heading.</semantics>
        </attribute>
        <attribute>
          <name>angleMax</name>
          <dataType>Radians</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The angle of the last beam.</semantics>
        </attribute>
        <attribute>
          <name>angleIncrement</name>
          <dataType>Radians</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The angle between two beams.</semantics>
        </attribute>
        <attribute>
          <name>rangeMax</name>
          <dataType>Metres</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>How far the laser sees.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Belief</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>Where the robot of the same id last heard that the other one was.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Place</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The reported position.</semantics>
        </attribute>
        <attribute>
          <name>gap</name>
          <dataType>Metres</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The true distance between the two.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Conversation</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>How far the exchange of positions has come.</semantics>
        <attribute>
          <name>rounds</name>
          <dataType>Count</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>How many reports have been answered and waited out.</semantics>
        </attribute>
        <attribute>
          <name>duration</name>
          <dataType>Seconds</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>When the last of those rounds ended.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>

  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>VelocityCommand</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>Drives the robot that it is directed at.</semantics>
        <parameter><name>linear</name><dataType>MetresPerSecond</dataType><semantics>Forwards.</semantics></parameter>
        <parameter><name>angular</name><dataType>RadiansPerSecond</dataType><semantics>To the left.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>PositionReport</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>The robot that sends this says where it is.</semantics>
        <parameter><name>round</name><dataType>Count</dataType><semantics>An answer repeats the number of the report.</semantics></parameter>
        <parameter><name>position</name><dataType>Place</dataType><semantics>Where it is.</semantics></parameter>
        <parameter><name>heading</name><dataType>Radians</dataType><semantics>Where it faces.</semantics></parameter>
      </interactionClass>
    </interactionClass>
  </interactions>

  <dataTypes>
    <simpleDataTypes>
      <simpleData><name>Metres</name><representation>HLAfloat64BE</representation><units>m</units></simpleData>
      <simpleData><name>MetresPerSecond</name><representation>HLAfloat64BE</representation><units>m/s</units></simpleData>
      <simpleData><name>Radians</name><representation>HLAfloat64BE</representation><units>rad</units></simpleData>
      <simpleData><name>RadiansPerSecond</name><representation>HLAfloat64BE</representation><units>rad/s</units></simpleData>
      <simpleData><name>Seconds</name><representation>HLAfloat64BE</representation><units>s</units></simpleData>
      <simpleData><name>Count</name><representation>HLAinteger32BE</representation></simpleData>
    </simpleDataTypes>
    <arrayDataTypes>
      <arrayData>
        <name>Ranges</name>
        <dataType>Metres</dataType>
        <cardinality>Dynamic</cardinality>
        <encoding>HLAvariableArray</encoding>
      </arrayData>
    </arrayDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData>
        <name>Place</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>x</name><dataType>Metres</dataType></field>
        <field><name>y</name><dataType>Metres</dataType></field>
      </fixedRecordData>
      <fixedRecordData>
        <name>PlanarPose</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>x</name><dataType>Metres</dataType></field>
        <field><name>y</name><dataType>Metres</dataType></field>
        <field><name>heading</name><dataType>Radians</dataType></field>
      </fixedRecordData>
      <fixedRecordData>
        <name>PlanarTwist</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>linear</name><dataType>MetresPerSecond</dataType></field>
        <field><name>angular</name><dataType>RadiansPerSecond</dataType></field>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
