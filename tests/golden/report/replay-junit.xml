<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="misstep.replay" tests="3" failures="1" errors="1" time="0.020">
  <testsuite name="misstep.replay" tests="3" failures="1" errors="1" time="0.020" skipped="0">
    <testcase classname="misstep.replay" name="mended.yaml" time="0.020"/>
    <testcase classname="misstep.replay" name="faulty.yaml" time="0.000">
      <failure type="timer-early" message="&#39;after 30m&#39; in &#39;paid&#39; came too early">✗ timer-early: &#39;after 30m&#39; in &#39;paid&#39; came too early

  1  pay       created → paid
  2  wait 29m  in paid  ← fails

  expected  state paid
  actual    state cancelled

  timeline  pay       │                                         at 0s for 1ms     accepted
            wait 29m  ├┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┄┤  at 1ms for 290ms
            observe                                          │  at 291ms for 3ms

  observe   GET /orders/7
  reply     200 {&quot;state&quot;:&quot;cancelled&quot;}

  replay    misstep replay faulty.yaml

</failure>
    </testcase>
    <testcase classname="misstep.replay" name="unjudged.yaml" time="0.000">
      <error type="too-little-judged" message="the target is down">the target is down</error>
    </testcase>
  </testsuite>
</testsuites>
