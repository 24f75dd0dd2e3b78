<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="misstep.order" tests="4" failures="2" errors="0" time="4.321">
  <testsuite name="misstep.order" tests="4" failures="2" errors="0" time="4.321" skipped="1">
    <testcase classname="misstep.order" name="the run could be judged" time="4.321"/>
    <testcase classname="misstep.order" name="delivered-cancel-accepted-invalid" time="0.000">
      <failure type="accepted-invalid" message="&#39;cancel&#39; was accepted in &#39;delivered&#39;, where the model refuses it">✗ accepted-invalid: &#39;cancel&#39; was accepted in &#39;delivered&#39;, where the model refuses it

  1  pay      created → paid
  2  ship     paid → shipped
  3  deliver  shipped → delivered
  4  cancel   in delivered  ← fails

  expected  refused, and still delivered
  actual    accepted, state cancelled

  request   POST /orders/7/cancel
  reply     200 {&quot;state&quot;:&quot;cancelled&quot;}

  model     models/order.yaml:8
            delivered: {refund: refunded}
  record    reproduced in 2 of 2 runs, shrunk from 17 steps, seen 12 times
  replay    misstep replay findings/delivered-cancel-accepted-invalid.yaml

</failure>
    </testcase>
    <testcase classname="misstep.order" name="hostile" time="0.000">
      <failure type="accepted-invalid" message="&#39;&lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)&#39; was accepted in &#39;&lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)&#39;, where the model refuses it">✗ accepted-invalid: &#39;&lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)&#39; was accepted in &#39;&lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)&#39;, where the model refuses it

  1  pay                                                 created → paid
  2  ship                                                paid → shipped
  3  deliver                                             shipped → delivered
  4  &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)  in &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)  ← fails

  expected  &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)
  actual    &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)
  because   - &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)

  timeline  &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]…  ├──────────┤  at 0s for 1ms  &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)

  request   &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)
  reply     &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)
            &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)

  model     &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http:/b):1
            &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http://b)
  record    reproduced in 2 of 2 runs, shrunk from 17 steps, seen 12 times
  replay    misstep replay findings/hostile.yaml

</failure>
    </testcase>
    <testcase classname="misstep.order" name="paid-after-30m-timer-early" time="0.000">
      <skipped message="known: &#39;after 30m&#39; in &#39;paid&#39; came too early"></skipped>
    </testcase>
    <system-out>order at http://127.0.0.1:8080

             pay  cancel  ship  refund  deliver
  created     ✓     ✓      ·      ·        ·
  paid        ·     ✓      ✓      ✗        ·
  shipped     ·     ?      ·      ·        ✓
  delivered   ·     ✗      ·      ○        ·
  refunded    ·     ·      ·      ·        ○
  cancelled   ·     ·      -      ·        ·

  ✗ failed   ? unclear   ○ not reached   ✓ valid, covered   · invalid, covered   - skipped

  states                 6 of 6  ━━━━━━━━━━━━━━━━━━━━ 100%
  valid transitions      6 of 7  ━━━━━━━━━━━━━━━━━╌╌╌  85%
  invalid transitions  21 of 21  ━━━━━━━━━━━━━━━━━━━━ 100%
  pairs (1-switch)       3 of 5  ━━━━━━━━━━━━╌╌╌╌╌╌╌╌  60%

  ? What should &#39;cancel&#39; do in &#39;shipped&#39;?  models/order.yaml:7
      &lt;/pre&gt;&lt;script&gt;alert(1)&lt;/script&gt;]]&gt; ``` &quot;&#39;&amp;amp; {{id}} \x1b[2J\xff [a](http:… (once)
      accepted, state cancelled (3 times)
      refused (once)

  ✗ delivered-cancel-accepted-invalid  4 steps, seen 12 times
  ✗ hostile                            4 steps, seen 12 times
  ✗ paid-after-30m-timer-early         2 steps, seen once, known

  ! The target was down for 700ms from 2027-01-02T03:04:07Z: connection refused.
  ! 2 sequences could not be judged to the end.

2 new findings, besides 1 known: 4,120 requests in 310 sequences, 4.3s, seed 7
</system-out>
  </testsuite>
</testsuites>
