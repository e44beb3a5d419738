<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Judge</name>
    <type>SOM</type>
    <description>Scores the way that the school takes.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Fish</name>
        <sharing>Subscribe</sharing>
        <attribute><name>position</name><sharing>Subscribe</sharing></attribute>
      </objectClass>
      <objectClass>
        <name>Progress</name>
        <sharing>Publish</sharing>
        <attribute><name>score</name><sharing>Publish</sharing></attribute>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
