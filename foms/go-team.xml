<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Go*Team</name>
    <type>FOM</type>
    <version>1</version>
    <description>Go for several teams on several boards. This is the true state, which only the host sees.</description>
  </modelIdentification>

  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Game</name>
        <sharing>PublishSubscribe</sharing>
        <attribute>
          <name>phase</name>
          <dataType>HLAunicodeString</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>waiting, playing or over.</semantics>
        </attribute>
        <attribute>
          <name>result</name>
          <dataType>HLAunicodeString</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Who has won.</semantics>
        </attribute>
        <attribute>
          <name>stones</name>
          <dataType>GoCount</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>On all boards.</semantics>
        </attribute>
        <attribute>
          <name>captured</name>
          <dataType>GoCount</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Since the start.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Board</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>Its lines, as one stroke in the host's picture, where the boards lie side by side.</semantics>
        <attribute>
          <name>stroke</name>
          <dataType>GoStroke</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Team</name>
        <sharing>PublishSubscribe</sharing>
        <attribute>
          <name>stock</name>
          <dataType>GoCount</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The stones that it has left for all boards.</semantics>
        </attribute>
        <attribute>
          <name>side</name>
          <dataType>HLAunicodeString</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The teams of its alliance with + between, or its own name.</semantics>
        </attribute>
        <attribute>
          <name>score</name>
          <dataType>GoNumber</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Its area, if the game ended now.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Player</name>
        <sharing>PublishSubscribe</sharing>
        <attribute>
          <name>team</name>
          <dataType>HLAunicodeString</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
        <attribute>
          <name>seated</name>
          <dataType>HLAboolean</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Whether a person plays, and not a bot.</semantics>
        </attribute>
        <attribute>
          <name>passed</name>
          <dataType>HLAboolean</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
      </objectClass>
      <objectClass>
        <name>Stone</name>
        <sharing>PublishSubscribe</sharing>
        <semantics>Its id is its board and point, such as 1:D4.</semantics>
        <attribute>
          <name>position</name>
          <dataType>GoPosition</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>In the host's picture.</semantics>
        </attribute>
        <attribute>
          <name>team</name>
          <dataType>HLAunicodeString</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
        <attribute>
          <name>player</name>
          <dataType>HLAunicodeString</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
        <attribute>
          <name>colour</name>
          <dataType>HLAunicodeString</dataType>
          <sharing>PublishSubscribe</sharing>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>

  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>GoCommand</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>What a person does on their page. It is a live command, so the run keeps it.</semantics>
        <parameter><name>player</name><dataType>HLAunicodeString</dataType></parameter>
        <parameter><name>action</name><dataType>HLAunicodeString</dataType><semantics>sit, stand, place, pass, offer, withdraw, leave or say.</semantics></parameter>
        <parameter><name>detail</name><dataType>HLAunicodeString</dataType><semantics>The point, the other team or the text.</semantics></parameter>
      </interactionClass>
      <interactionClass>
        <name>Move</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <parameter><name>player</name><dataType>HLAunicodeString</dataType></parameter>
        <parameter><name>point</name><dataType>HLAunicodeString</dataType><semantics>Such as 1:D4. A pass has none.</semantics></parameter>
        <parameter><name>outcome</name><dataType>HLAunicodeString</dataType><semantics>placed, passed, or why it was refused: taken, suicide, ko, cooling, stock or nowhere.</semantics></parameter>
        <parameter><name>captured</name><dataType>GoCount</dataType></parameter>
      </interactionClass>
      <interactionClass>
        <name>Chat</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <parameter><name>player</name><dataType>HLAunicodeString</dataType></parameter>
        <parameter><name>text</name><dataType>HLAunicodeString</dataType></parameter>
      </interactionClass>
      <interactionClass>
        <name>Alliance</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <parameter><name>team</name><dataType>HLAunicodeString</dataType></parameter>
        <parameter><name>change</name><dataType>HLAunicodeString</dataType><semantics>joins or leaves.</semantics></parameter>
        <parameter><name>side</name><dataType>HLAunicodeString</dataType><semantics>The alliance, with that team in it.</semantics></parameter>
      </interactionClass>
    </interactionClass>
  </interactions>

  <dataTypes>
    <simpleDataTypes>
      <simpleData><name>GoCount</name><representation>HLAinteger32BE</representation></simpleData>
      <simpleData><name>GoNumber</name><representation>HLAfloat64BE</representation></simpleData>
    </simpleDataTypes>
    <arrayDataTypes>
      <arrayData>
        <name>GoStroke</name>
        <dataType>GoPosition</dataType>
        <cardinality>Dynamic</cardinality>
        <encoding>HLAvariableArray</encoding>
      </arrayData>
    </arrayDataTypes>
    <fixedRecordDataTypes>
      <fixedRecordData>
        <name>GoPosition</name>
        <encoding>HLAfixedRecord</encoding>
        <field><name>x</name><dataType>GoNumber</dataType></field>
        <field><name>y</name><dataType>GoNumber</dataType></field>
      </fixedRecordData>
    </fixedRecordDataTypes>
  </dataTypes>
</objectModel>
