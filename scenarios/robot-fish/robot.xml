<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <modelIdentification>
    <name>Robot</name>
    <type>SOM</type>
    <description>Drives a robot, and tracks the fish.</description>
  </modelIdentification>
  <objects>
    <objectClass>
      <name>HLAobjectRoot</name>
      <objectClass>
        <name>Animal</name>
        <sharing>Neither</sharing>
        <objectClass>
          <name>Fish</name>
          <sharing>Subscribe</sharing>
          <objectClass><name>RobotFish</name><sharing>Publish</sharing></objectClass>
        </objectClass>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
