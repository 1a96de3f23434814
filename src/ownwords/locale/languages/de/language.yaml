name: Deutsch
tag: de
direction: ltr
voice: de
machine_translated: yes
