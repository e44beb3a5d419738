<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Traffic</name>
    <type>FOM</type>
    <version>1</version>
    <description>Cars on a street map, who tell each other of blocked roads.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Road</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>A stretch of street between two junctions. Its id is that of its way on the map, a dash and a number.</semantics>
        <attribute>
          <name>street</name><dataType>HLAunicodeString</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>Its name, if it has one.</semantics>
        </attribute>
        <attribute>
          <name>course</name><dataType>Course</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>Its middle line, from its start to its end.</semantics>
        </attribute>
        <attribute>
          <name>start</name><dataType>Ordinal</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The number of the junction where it starts.</semantics>
        </attribute>
        <attribute>
          <name>end</name><dataType>Ordinal</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The number of the junction where it ends.</semantics>
        </attribute>
        <attribute>
          <name>forwardLimit</name><dataType>MetresPerSecond</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The speed limit from its start to its end.</semantics>
        </attribute>
        <attribute>
          <name>backwardLimit</name><dataType>MetresPerSecond</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The speed limit the other way, or 0 on a one-way street.</semantics>
        </attribute>
        <attribute>
          <name>rank</name><dataType>Ordinal</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>Cars give way to those on a road of a higher rank.</semantics>
        </attribute>
        <attribute>
          <name>width</name><dataType>Metres</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>How wide it is drawn.</semantics>
        </attribute>
        <attribute>
          <name>blocked</name><dataType>HLAboolean</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>No car may enter it.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Car</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>A car, on the road or parked beside it.</semantics>
        <attribute>
          <name>position</name><dataType>Position</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>Where its middle is.</semantics>
        </attribute>
        <attribute>
          <name>heading</name><dataType>Radians</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The way it faces, anticlockwise from east.</semantics>
        </attribute>
        <attribute>
          <name>speed</name><dataType>MetresPerSecond</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>How fast it goes.</semantics>
        </attribute>
        <attribute>
          <name>road</name><dataType>HLAunicodeString</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The id of the road that its front is on.</semantics>
        </attribute>
        <attribute>
          <name>along</name><dataType>Metres</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>How far its front is along that road. Negative, from the end, when it drives towards the start.</semantics>
        </attribute>
        <attribute>
          <name>parked</name><dataType>HLAboolean</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>It is off the road, and in nobody's way.</semantics>
        </attribute>
        <attribute>
          <name>informed</name><dataType>HLAboolean</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>It sends and hears reports.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>TrafficStatistics</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>Measures of all cars at one time.</semantics>
        <attribute>
          <name>driving</name><dataType>Count</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>How many are on the road.</semantics>
        </attribute>
        <attribute>
          <name>meanSpeed</name><dataType>MetresPerSecond</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>Their mean speed.</semantics>
        </attribute>
        <attribute>
          <name>informedTripTime</name><dataType>Seconds</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The mean duration of the trips that informed cars have completed, or NaN.</semantics>
        </attribute>
        <attribute>
          <name>uninformedTripTime</name><dataType>Seconds</dataType>
          <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
          <semantics>The same for the other cars.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>ToggleRoad</name>
        <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
        <semantics>Blocks a road, or opens it if it is blocked.</semantics>
        <parameter><name>road</name><dataType>HLAunicodeString</dataType><semantics>Its id.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>RoadReport</name>
        <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
        <semantics>The car that sends this has found a road blocked, or open again.</semantics>
        <parameter><name>road</name><dataType>HLAunicodeString</dataType><semantics>Its id.</semantics></parameter>
        <parameter><name>blocked</name><dataType>HLAboolean</dataType><semantics>How the car found it.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>Trip</name>
        <sharing>PublishSubscribe</sharing><transportation>HLAreliable</transportation><order>TimeStamp</order>
        <semantics>The car that sends this has ended a trip.</semantics>
        <parameter><name>duration</name><dataType>Seconds</dataType><semantics>From when it first drove off.</semantics></parameter>
        <parameter><name>distance</name><dataType>Metres</dataType><semantics>How far it drove.</semantics></parameter>
        <parameter><name>informed</name><dataType>HLAboolean</dataType><semantics>It sends and hears reports.</semantics></parameter>
        <parameter><name>arrived</name><dataType>HLAboolean</dataType><semantics>False if it parked at a barrier, with no way round.</semantics></parameter>
        <parameter><name>barriers</name><dataType>Count</dataType><semantics>How many blocked roads it came to without knowing.</semantics></parameter>
        <parameter><name>pullOvers</name><dataType>Count</dataType><semantics>How often it left the road to undo a gridlock.</semantics></parameter>
      </interactionClass>
    </interactionClass>
  </interactions>
  <dataTypes>
    <simpleDataTypes>
      <simpleData><name>Metres</name><representation>HLAfloat64BE</representation><units>m</units></simpleData>
      <simpleData><name>MetresPerSecond</name><representation>HLAfloat64BE</representation><units>m/s</units></simpleData>
      <simpleData><name>Radians</name><representation>HLAfloat64BE</representation><units>rad</units></simpleData>
      <simpleData><name>Seconds</name><representation>HLAfloat64BE</representation><units>s</units></simpleData>
      <simpleData><name>Count</name><representation>HLAinteger32BE</representation></simpleData>
      <simpleData><name>Ordinal</name><representation>HLAinteger32BE</representation></simpleData>
    </simpleDataTypes>
    <arrayDataTypes>
      <arrayData>
        <name>Course</name><dataType>Position</dataType><cardinality>Dynamic</cardinality><encoding>HLAvariableArray</encoding>
      </arrayData>
    </arrayDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData>
        <name>Position</name>
        <encoding>HLAfixedRecord</encoding>
        <semantics>East and north of the middle of the map.</semantics>
        <field><name>x</name><dataType>Metres</dataType></field>
        <field><name>y</name><dataType>Metres</dataType></field>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
