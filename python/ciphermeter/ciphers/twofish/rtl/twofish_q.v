// The permutation q0 or q1: with SBOX_STYLE 0 as one table, which is faster, and with 1 from its parts.
module twofish_q #(
    parameter Q          = 0,
    parameter SBOX_STYLE = 0
) (
    input  [7:0] x_i,
    output [7:0] y_o
);
  if (SBOX_STYLE == 1) begin : compact
    twofish_compact_q #(Q) q (.x_i(x_i), .y_o(y_o));
  end else begin : whole
    localparam [2047:0] TABLE = Q == 0 ? {
      256'ha9_67_b3_e8_04_fd_a3_76_9a_92_80_78_e4_dd_d1_38_0d_c6_35_98_18_f7_ec_6c_43_75_37_26_fa_13_94_48,
      256'hf2_d0_8b_30_84_54_df_23_19_5b_3d_59_f3_ae_a2_82_63_01_83_2e_d9_51_9b_7c_a6_eb_a5_be_16_0c_e3_61,
      256'hc0_8c_3a_f5_73_2c_25_0b_bb_4e_89_6b_53_6a_b4_f1_e1_e6_bd_45_e2_f4_b6_66_cc_95_03_56_d4_1c_1e_d7,
      256'hfb_c3_8e_b5_e9_cf_bf_ba_ea_77_39_af_33_c9_62_71_81_79_09_ad_24_cd_f9_d8_e5_c5_b9_4d_44_08_86_e7,
      256'ha1_1d_aa_ed_06_70_b2_d2_41_7b_a0_11_31_c2_27_90_20_f6_60_ff_96_5c_b1_ab_9e_9c_52_1b_5f_93_0a_ef,
      256'h91_85_49_ee_2d_4f_8f_3b_47_87_6d_46_d6_3e_69_64_2a_ce_cb_2f_fc_97_05_7a_ac_7f_d5_1a_4b_0e_a7_5a,
      256'h28_14_3f_29_88_3c_4c_02_b8_da_b0_17_55_1f_8a_7d_57_c7_8d_74_b7_c4_9f_72_7e_15_22_12_58_07_99_34,
      256'h6e_50_de_68_65_bc_db_f8_c8_a8_2b_40_dc_fe_32_a4_ca_10_21_f0_d3_5d_0f_00_6f_9d_36_42_4a_5e_c1_e0
    } : {
      256'h75_f3_c6_f4_db_7b_fb_c8_4a_d3_e6_6b_45_7d_e8_4b_d6_32_d8_fd_37_71_f1_e1_30_0f_f8_1b_87_fa_06_3f,
      256'h5e_ba_ae_5b_8a_00_bc_9d_6d_c1_b1_0e_80_5d_d2_d5_a0_84_07_14_b5_90_2c_a3_b2_73_4c_54_92_74_36_51,
      256'h38_b0_bd_5a_fc_60_62_96_6c_42_f7_10_7c_28_27_8c_13_95_9c_c7_24_46_3b_70_ca_e3_85_cb_11_d0_93_b8,
      256'ha6_83_20_ff_9f_77_c3_cc_03_6f_08_bf_40_e7_2b_e2_79_0c_aa_82_41_3a_ea_b9_e4_9a_a4_97_7e_da_7a_17,
      256'h66_94_a1_1d_3d_f0_de_b3_0b_72_a7_1c_ef_d1_53_3e_8f_33_26_5f_ec_76_2a_49_81_88_ee_21_c4_1a_eb_d9,
      256'hc5_39_99_cd_ad_31_8b_01_18_23_dd_1f_4e_2d_f9_48_4f_f2_65_8e_78_5c_58_19_8d_e5_98_57_67_7f_05_64,
      256'haf_63_b6_fe_f5_b7_3c_a5_ce_e9_68_44_e0_4d_43_69_29_2e_ac_15_59_a8_0a_9e_6e_47_df_34_35_6a_cf_dc,
      256'h22_c9_c0_9b_89_d4_ed_ab_12_a2_0d_52_bb_02_2f_a9_d7_61_1e_b4_50_04_f6_c2_16_25_86_56_55_09_be_91
    };
    lookup #(8, 8, TABLE) q (.x_i(x_i), .y_o(y_o));
  end
endmodule
