name: English
tag: en-GB
direction: ltr
voice: en
machine_translated: no
