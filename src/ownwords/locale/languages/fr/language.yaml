name: Français
tag: fr
direction: ltr
voice: fr
machine_translated: yes
