<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification>
    <name>fusim worlds</name>
    <type>FOM</type>
    <version>1</version>
    <description>What a world, its agents and its rule hosts say to each other. Every scenario with a rules element has this module. Opaque data is JSON in UTF-8.</description>
  </modelIdentification>

  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>FusimWorld</name>
        <sharing>PublishSubscribe</sharing>
        <directedInteraction><name>FusimToken</name><sharing>PublishSubscribe</sharing></directedInteraction>
        <semantics>The repository, as an address for tokens.</semantics>
        <attribute>
          <name>federate</name>
          <dataType>HLAunicodeString</dataType>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>The federate that holds the true state.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>FusimRuleHost</name>
        <sharing>PublishSubscribe</sharing>
        <directedInteraction><name>FusimToken</name><sharing>PublishSubscribe</sharing></directedInteraction>
        <semantics>A federate that runs rule modules. It counts as lost when this object goes.</semantics>
        <attribute>
          <name>federate</name>
          <dataType>HLAunicodeString</dataType>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>Its name.</semantics>
        </attribute>
      </objectClass>
      <objectClass>
        <name>FusimAgent</name>
        <sharing>PublishSubscribe</sharing>
        <directedInteraction><name>FusimPercept</name><sharing>PublishSubscribe</sharing></directedInteraction>
        <semantics>The mind of the entity that has its id. Only its owner gets its percepts.</semantics>
        <attribute>
          <name>entity</name>
          <dataType>HLAopaqueData</dataType>
          <transportation>HLAreliable</transportation>
          <order>TimeStamp</order>
          <semantics>An entity for the world to create, or null.</semantics>
        </attribute>
      </objectClass>
    </objectClass>
  </objects>

  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass>
        <name>FusimIntention</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>What an agent asks of the next cycle. The tag is the agent's id.</semantics>
        <parameter>
          <name>intention</name>
          <dataType>HLAopaqueData</dataType>
          <semantics>A record with a kind.</semantics>
        </parameter>
      </interactionClass>
      <interactionClass>
        <name>FusimPercept</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>What one cycle has changed in an agent's copy of the world, and its messages.</semantics>
        <parameter>
          <name>news</name>
          <dataType>HLAopaqueData</dataType>
          <semantics>A record of changes and messages.</semantics>
        </parameter>
      </interactionClass>
      <interactionClass>
        <name>FusimToken</name>
        <sharing>PublishSubscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>Receive</order>
        <semantics>Rule modules to run, or what came of them. Simulated time stands still while it travels.</semantics>
        <parameter>
          <name>token</name>
          <dataType>HLAopaqueData</dataType>
          <semantics>The tree of modules and the changed state, or the answer.</semantics>
        </parameter>
      </interactionClass>
      <interactionClass>
        <name>WorldCreate</name>
        <sharing>Subscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>A command: create an entity before the next rules run.</semantics>
        <parameter>
          <name>entity</name>
          <dataType>HLAunicodeString</dataType>
          <semantics>Its id.</semantics>
        </parameter>
        <parameter>
          <name>kind</name>
          <dataType>HLAunicodeString</dataType>
          <semantics>Its kind.</semantics>
        </parameter>
        <parameter>
          <name>fields</name>
          <dataType>HLAunicodeString</dataType>
          <semantics>Its fields, as a JSON object.</semantics>
        </parameter>
      </interactionClass>
      <interactionClass>
        <name>WorldDestroy</name>
        <sharing>Subscribe</sharing>
        <transportation>HLAreliable</transportation>
        <order>TimeStamp</order>
        <semantics>A command: destroy an entity before the next rules run.</semantics>
        <parameter>
          <name>entity</name>
          <dataType>HLAunicodeString</dataType>
          <semantics>Its id.</semantics>
        </parameter>
      </interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
