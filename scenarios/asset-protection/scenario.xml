<scenario version="1" name="asset-protection" seed="1" steps="2000" step="0.25 s">
  <fom file="../../foms/asset-protection.xml"/>

  <entities admit="Defender">
    <Asset id="depot" position.x="0" position.y="0" health="1000"/>
    <Hospital id="hospital" position.x="-22" position.y="-16"/>
    <Score id="score" assetHealth="1000" intruders="0" survived="0"/>
  </entities>

  <rules order="orders raiding movement collisions (combat | healing | radio) casualties spawning scoring" conflicts="add">
    <orders file="rules/orders.ts"/>
    <raiding file="rules/raiding.ts"/>
    <movement file="rules/movement.ts"/>
    <collisions file="rules/collisions.ts"/>
    <combat file="rules/combat.ts"/>
    <healing file="rules/healing.ts"/>
    <radio file="rules/radio.ts"/>
    <casualties file="rules/casualties.ts"/>
    <spawning file="rules/spawning.ts"/>
    <scoring file="rules/scoring.ts"/>
    <!-- A spare, to take the place of combat. -->
    <armouredCombat file="rules/combat.ts" defenderDamage="1"/>
  </rules>

  <sensors>
    <body for="Defender" sees="self"/>
    <map for="Defender" sees="Asset Hospital" fields="position"/>
    <alarm for="Defender" sees="Asset" fields="position underFire" delay="20"/>
    <sight for="Defender" sees="Asset" fields="underFire" range="25"/>
    <radar for="Defender" sees="Intruder" fields="position" range="25" noise="0.5"/>
  </sensors>

  <federate name="world" file="world.ts"/>
  <federate name="defenders" file="defenders.ts" count="6" talk="true"/>
  <federate name="referee" file="referee.ts" federates="0" onLoss="continue"/>
  <federate name="logger"/>

  <view x="-100" y="-100" width="200" height="200" unit="m">
    <draw class="Hospital" position="position" shape="circle" colour="cyan" size="16"/>
    <draw class="Asset" position="position" shape="square" colour="yellow" size="9"/>
    <draw class="Defender" position="position" heading="heading" colour="goal" size="5"/>
    <draw class="Intruder" position="position" shape="circle" colour="red" size="3.5"/>
    <chart class="Score" attributes="assetHealth intruders"/>
  </view>
</scenario>
