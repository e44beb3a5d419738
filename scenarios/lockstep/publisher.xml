<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification><name>publisher</name><type>SOM</type></modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass><name>Sample</name><sharing>Publish</sharing></objectClass>
    </objectClass>
  </objects>
</objectModel>
