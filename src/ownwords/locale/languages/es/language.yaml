name: Español
tag: es
direction: ltr
voice: es
machine_translated: yes
