<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Rigid bodies</name>
    <type>FOM</type>
    <version>1</version>
    <description>What the built-in physics federate publishes and obeys. The world is a floor, seen from above.</description>
  </modelIdentification>

  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>RigidBody</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>A disc or a box.</semantics>
        <attribute>
          <name>position</name>
          <dataType>BodyPosition</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Its centre.</semantics>
        </attribute>
        <attribute>
          <name>heading</name>
          <dataType>BodyAngle</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Anticlockwise from the x axis.</semantics>
        </attribute>
        <attribute>
          <name>velocity</name>
          <dataType>BodyVelocity</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
        <attribute>
          <name>spin</name>
          <dataType>BodySpin</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Anticlockwise.</semantics>
        </attribute>
        <attribute>
          <name>length</name>
          <dataType>BodyLength</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Along its heading. A disc's diameter.</semantics>
        </attribute>
        <attribute>
          <name>width</name>
          <dataType>BodyLength</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>0 for a disc.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>

  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>AddBody</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>Makes a body, or replaces the one that has this id.</semantics>
        <parameter><name>body</name><dataType>HLAunicodeString</dataType><semantics>The body's id.</semantics></parameter>
        <parameter><name>position</name><dataType>BodyPosition</dataType></parameter>
        <parameter><name>heading</name><dataType>BodyAngle</dataType></parameter>
        <parameter><name>length</name><dataType>BodyLength</dataType></parameter>
        <parameter><name>width</name><dataType>BodyLength</dataType><semantics>0 makes a disc.</semantics></parameter>
        <parameter><name>mass</name><dataType>BodyMass</dataType><semantics>0 makes a body that never moves.</semantics></parameter>
        <parameter><name>friction</name><dataType>BodyCoefficient</dataType><semantics>Against other bodies and the walls.</semantics></parameter>
        <parameter><name>bounce</name><dataType>BodyCoefficient</dataType><semantics>The restitution, from 0 to 1.</semantics></parameter>
        <parameter><name>grip</name><dataType>BodyCoefficient</dataType><semantics>The friction between the floor and the body, or its wheels.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>RemoveBody</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <parameter><name>body</name><dataType>HLAunicodeString</dataType><semantics>The body's id.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>PushBody</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>An impulse through the centre.</semantics>
        <parameter><name>body</name><dataType>HLAunicodeString</dataType><semantics>The body's id.</semantics></parameter>
        <parameter><name>impulse</name><dataType>BodyImpulse</dataType></parameter>
      </interactionClass>
      <interactionClass>
        <name>DriveWheels</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>Puts a body on two driven wheels, which keep these speeds until the next order.</semantics>
        <parameter><name>body</name><dataType>HLAunicodeString</dataType><semantics>The body's id.</semantics></parameter>
        <parameter><name>left</name><dataType>BodySpeed</dataType><semantics>Of the rim, forwards.</semantics></parameter>
        <parameter><name>right</name><dataType>BodySpeed</dataType></parameter>
        <parameter><name>axle</name><dataType>BodyLength</dataType><semantics>The distance between the wheels.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>Collision</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>Two bodies have come to touch in the last step.</semantics>
        <parameter><name>body</name><dataType>HLAunicodeString</dataType><semantics>The body's id.</semantics></parameter>
        <parameter><name>other</name><dataType>HLAunicodeString</dataType><semantics>The other's id, or nothing for a wall.</semantics></parameter>
      </interactionClass>
    </interactionClass>
  </interactions>

  <dataTypes>
    <simpleDataTypes>
      <simpleData><name>BodyLength</name><representation>HLAfloat64BE</representation><units>cm</units></simpleData>
      <simpleData><name>BodySpeed</name><representation>HLAfloat64BE</representation><units>cm/s</units></simpleData>
      <simpleData><name>BodyAngle</name><representation>HLAfloat64BE</representation><units>rad</units></simpleData>
      <simpleData><name>BodySpin</name><representation>HLAfloat64BE</representation><units>rad/s</units></simpleData>
      <simpleData><name>BodyMass</name><representation>HLAfloat64BE</representation><units>kg</units></simpleData>
      <simpleData><name>BodyMomentum</name><representation>HLAfloat64BE</representation><units>kg cm/s</units></simpleData>
      <simpleData><name>BodyCoefficient</name><representation>HLAfloat64BE</representation></simpleData>
    </simpleDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData>
        <name>BodyPosition</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>x</name><dataType>BodyLength</dataType></field>
        <field><name>y</name><dataType>BodyLength</dataType></field>
      </fixedRecordData>
      <fixedRecordData>
        <name>BodyVelocity</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>x</name><dataType>BodySpeed</dataType></field>
        <field><name>y</name><dataType>BodySpeed</dataType></field>
      </fixedRecordData>
      <fixedRecordData>
        <name>BodyImpulse</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>x</name><dataType>BodyMomentum</dataType></field>
        <field><name>y</name><dataType>BodyMomentum</dataType></field>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
