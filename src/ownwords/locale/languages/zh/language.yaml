name: 简体中文
tag: zh-CN
direction: ltr
voice: cmn
machine_translated: yes
