name: Nederlands
tag: nl
direction: ltr
voice: nl
machine_translated: yes
