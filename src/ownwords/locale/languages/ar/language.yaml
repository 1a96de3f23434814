name: العربية
tag: ar
direction: rtl
voice: ar
machine_translated: yes
