# A lease in etcd and one key, after "Lease API" in etcd's API guide.
name: etcd lease
start: none
states:
  none:
    grant: live
  live:
    inside:
      start: granted
      states:
        granted: {attach: attached}
        attached: {attach: attached, delete key: granted}
    keep alive: {restart: true}
    revoke: gone
    after 3s: gone
  gone:                    # the key has gone with it, and the id is free again
    grant: live
