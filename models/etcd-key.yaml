# A key in etcd under compare-and-swap, after "Transaction" in etcd's API guide.
name: etcd key
start: absent
vars: {value: 0}
events:
  swap: {old: 1..3, new: 1..3}
states:
  absent:
    create: {to: present, do: value = 1}
  present:
    swap: {if: old == value, do: value = new}
    delete: {to: absent, do: value = 0}
