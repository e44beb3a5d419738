<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification>
    <name>Radio</name>
    <type>SOM</type>
    <description>Exchanges the robots' positions.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass><name>Robot</name><sharing>Subscribe</sharing></objectClass>
      <objectClass><name>Conversation</name><sharing>Publish</sharing></objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass>
      <name>HLAinteractionRoot</name>
      <interactionClass><name>PositionReport</name><sharing>PublishSubscribe</sharing></interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
