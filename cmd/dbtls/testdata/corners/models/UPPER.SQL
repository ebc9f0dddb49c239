select {{ this }}
