<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Asset protection</name>
    <type>FOM</type>
    <description>The true state of a field on which defenders guard assets against intruders.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Asset</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>What the intruders come for. It stands still.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Position</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it is, in m.</semantics>
        </attribute>
        <attribute>
          <name>health</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>It falls at 0.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Hospital</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>It heals defenders, and cannot be destroyed.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Position</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it is, in m.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Defender</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>A guard.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Position</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it is, in m.</semantics>
        </attribute>
        <attribute>
          <name>heading</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it last drove, in radians.</semantics>
        </attribute>
        <attribute>
          <name>health</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>At 0 it is carried to a hospital.</semantics>
        </attribute>
        <attribute>
          <name>goal</name>
          <dataType>Goal</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>What it has chosen to do.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Intruder</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>It drives to an asset, and shoots.</semantics>
        <attribute>
          <name>position</name>
          <dataType>Position</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it is, in m.</semantics>
        </attribute>
        <attribute>
          <name>heading</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Where it last drove, in radians.</semantics>
        </attribute>
        <attribute>
          <name>health</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>It falls at 0.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Score</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>How the defence stands.</semantics>
        <attribute>
          <name>assetHealth</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The sum over the assets.</semantics>
        </attribute>
        <attribute>
          <name>intruders</name>
          <dataType>HLAinteger32BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>How many are on the field.</semantics>
        </attribute>
        <attribute>
          <name>survived</name>
          <dataType>HLAfloat64BE</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The last time at which an asset stood, in s.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>Casualty</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>Something has lost all of its health.</semantics>
        <parameter><name>victim</name><dataType>HLAunicodeString</dataType></parameter>
        <parameter><name>kind</name><dataType>HLAunicodeString</dataType></parameter>
      </interactionClass>
    </interactionClass>
  </interactions>
  <dataTypes>
    <enumeratedDataTypes>
      <enumeratedData>
        <name>Goal</name>
        <representation>HLAinteger32BE</representation>
        <enumerator><name>PATROL</name><value>0</value></enumerator>
        <enumerator><name>ATTACK</name><value>1</value></enumerator>
        <enumerator><name>DEFEND</name><value>2</value></enumerator>
        <enumerator><name>HEAL</name><value>3</value></enumerator>
      </enumeratedData>
    </enumeratedDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData>
        <name>Position</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>x</name><dataType>HLAfloat64BE</dataType></field>
        <field><name>y</name><dataType>HLAfloat64BE</dataType></field>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
