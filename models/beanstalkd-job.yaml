# One job in beanstalkd, after its protocol.txt. A worker reserves it; everything else is done by anyone.
name: beanstalkd job
start: ready
states:
  ready:
    reserve: reserved
    delete: deleted
    delete by another: deleted
    disconnect: ready
  reserved:
    release: ready
    release with delay: delayed
    bury: buried
    touch: {restart: true}
    delete: deleted
    disconnect: orphaned
    after 1s: ready        # its time to run
  orphaned:                # the server has yet to notice the close
    within 500ms: ready
    "*": skip
  delayed:
    reserve: reserved
    kick: ready
    delete: deleted
    delete by another: deleted
    disconnect: delayed
    after 1s: ready
  buried:
    reserve: reserved
    kick: ready
    delete: deleted
    delete by another: deleted
    disconnect: buried
  deleted:
    disconnect: deleted
