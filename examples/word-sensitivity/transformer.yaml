wl: wonderful, terrible, clean, dirty, not, room, monday, arrived
input_dir: data
model_type: finetune
model_path: distilbert/distilbert-base-uncased-finetuned-sst-2-english
pretrain_path: default
mid_dir: default
output_dir: default
M: 2
multiple_swap: false
calibrate: true
