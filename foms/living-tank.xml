<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Living tank</name>
    <type>FOM</type>
    <version>1</version>
    <description>Adds depth, species, predators, food and water to the module fish.xml.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Animal</name>
        <sharing>Subscribe</sharing>
        <attribute>
          <name>z</name>
          <dataType>Centimetres</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Its height above the floor. 0 in a flat tank.</semantics>
        </attribute>
        <attribute>
          <name>pitch</name>
          <dataType>Radians</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>How far it faces up from the level.</semantics>
        </attribute>
        <objectClass>
          <name>Fish</name>
          <sharing>PublishSubscribe</sharing>
          <attribute>
            <name>species</name>
            <dataType>HLAunicodeString</dataType>
            <sharing>PublishSubscribe</sharing>
            <transportation>HLAreliable</transportation>
            <order>TimeStamp</order>
            <semantics>One of the scenario's species.</semantics>
          </attribute>
          <attribute>
            <name>behaviour</name>
            <dataType>HLAunicodeString</dataType>
            <sharing>PublishSubscribe</sharing>
            <transportation>HLAreliable</transportation>
            <order>TimeStamp</order>
            <semantics>The species or alternative whose behaviour it follows.</semantics>
          </attribute>
          <attribute>
            <name>energy</name>
            <dataType>Energy</dataType>
            <sharing>PublishSubscribe</sharing>
            <transportation>HLAreliable</transportation>
            <order>TimeStamp</order>
            <semantics>What it has eaten and not yet spent.</semantics>
          </attribute>
          <attribute>
            <name>age</name>
            <dataType>Seconds</dataType>
            <sharing>PublishSubscribe</sharing>
            <transportation>HLAreliable</transportation>
            <order>TimeStamp</order>
            <semantics>The time since it was born or put in.</semantics>
          </attribute>
        </objectClass>
        <objectClass>
          <name>Predator</name>
          <sharing>PublishSubscribe</sharing>
          <semantics>Hunts the fish.</semantics>
        </objectClass>
      </objectClass>
      <objectClass>
        <name>Food</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>A patch that fish graze, and that grows back.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Position</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Its centre.</semantics>
        </attribute>
        <attribute>
          <name>z</name>
          <dataType>Centimetres</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The height of its centre.</semantics>
        </attribute>
        <attribute>
          <name>amount</name>
          <dataType>Energy</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>What is left to eat.</semantics>
        </attribute>
        <attribute>
          <name>diameter</name>
          <dataType>Centimetres</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The width that it seems to have, for the picture.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Current</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>The flow at one place, at every depth. An animal drifts with the nearest.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Position</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it is measured.</semantics>
        </attribute>
        <attribute>
          <name>velocity</name>
          <dataType>Velocity</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>How the water moves.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Temperature</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>The temperature at one place, at every depth. A fish reckons its own from the nearest.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Position</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it is measured.</semantics>
        </attribute>
        <attribute>
          <name>degrees</name>
          <dataType>Celsius</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The temperature there.</semantics>
        </attribute>
        <attribute>
          <name>slope</name>
          <dataType>Slope</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>How it rises along x and y.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>Meal</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>A fish has eaten from the patch that sends this.</semantics>
        <parameter><name>fish</name><dataType>HLAunicodeString</dataType><semantics>Its id.</semantics></parameter>
        <parameter><name>amount</name><dataType>Energy</dataType><semantics>How much.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>Catch</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>The predator that sends this has caught a fish.</semantics>
        <parameter><name>fish</name><dataType>HLAunicodeString</dataType><semantics>Its id.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>Birth</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>The fish that sends this has been born.</semantics>
        <parameter><name>parent</name><dataType>HLAunicodeString</dataType><semantics>Its parent's id.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>Death</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>The fish that sends this is gone.</semantics>
        <parameter><name>cause</name><dataType>HLAunicodeString</dataType><semantics>eaten, starved, aged or removed.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>AddFish</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>Puts fish into the tank.</semantics>
        <parameter><name>count</name><dataType>Count</dataType><semantics>How many. Default: 1.</semantics></parameter>
        <parameter><name>species</name><dataType>HLAunicodeString</dataType><semantics>Default: the first.</semantics></parameter>
        <parameter><name>behaviour</name><dataType>HLAunicodeString</dataType><semantics>Default: the species' own.</semantics></parameter>
        <parameter><name>position</name><dataType>Position</dataType><semantics>Default: each at a random place.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>RemoveFish</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>Takes fish out of the tank.</semantics>
        <parameter><name>fish</name><dataType>HLAunicodeString</dataType><semantics>Ids or species, with commas between.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>ChangeBehaviour</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>Gives fish another behaviour.</semantics>
        <parameter><name>fish</name><dataType>HLAunicodeString</dataType><semantics>Ids or species, with commas between.</semantics></parameter>
        <parameter><name>behaviour</name><dataType>HLAunicodeString</dataType><semantics>The name of a species or an alternative.</semantics></parameter>
      </interactionClass>
    </interactionClass>
  </interactions>
  <dataTypes>
    <simpleDataTypes>
      <simpleData><name>Energy</name><representation>HLAfloat64BE</representation><units>energy units</units></simpleData>
      <simpleData><name>Seconds</name><representation>HLAfloat64BE</representation><units>s</units></simpleData>
      <simpleData><name>Celsius</name><representation>HLAfloat64BE</representation><units>°C</units></simpleData>
      <simpleData><name>CelsiusPerCentimetre</name><representation>HLAfloat64BE</representation><units>°C/cm</units></simpleData>
      <simpleData><name>Count</name><representation>HLAinteger32BE</representation><units>fish</units></simpleData>
    </simpleDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData>
        <name>Velocity</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>x</name><dataType>CentimetresPerSecond</dataType></field>
        <field><name>y</name><dataType>CentimetresPerSecond</dataType></field>
      </fixedRecordData>
      <fixedRecordData>
        <name>Slope</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>x</name><dataType>CelsiusPerCentimetre</dataType></field>
        <field><name>y</name><dataType>CelsiusPerCentimetre</dataType></field>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
